description: >-
  Sundar et al., event-specific attention (ESA-Net) against ConformerSED, Interspeech 2021.
  The column that the paper calls PSDS is an intersection F1.
paper: esa-net
seeds: 20

datasets:
  desed: {benchmark: desed}

defaults:
  features: {pad: features}

arms:
  conformer: {extends: published/conformer}
  t-mhsa: {extends: published/esa-net, model: {branch: t-mhsa}}
  t-rmhsa: {extends: published/esa-net, model: {branch: t-rmhsa}}
  m-mhsa: {extends: published/esa-net, model: {branch: m-mhsa}}
  m-rmhsa: {extends: published/esa-net, model: {branch: m-rmhsa}}

tables:
  "1":
    title: "Table 1: clips"
    kind: clips
    arms: [conformer]
    labels: &labels
      conformer: Conformer SED
      t-mhsa: ESA-Net T-MHSA
      t-rmhsa: ESA-Net T-RMHSA
      m-mhsa: ESA-Net M-MHSA
      m-rmhsa: ESA-Net M-RMHSA
      validation: Validation
      test: Public
      event_f1_macro: EB-F1
      intersection_f1: '"PSDS"'
  "2": {title: "Table 2: events by class", kind: events, arms: [conformer], labels: *labels}
  "3": {title: "Table 3: the attention blocks' sizes", kind: parameters, heading: Technique, labels: *labels}
  "4":
    title: "Table 4: event F1, and the intersection F1 that the paper calls PSDS"
    heading: Technique
    splits: [validation, test]
    metrics: [event_f1_macro, intersection_f1]
    best: [conformer, t-rmhsa]
    labels: *labels
  "5": {title: "Table 5: precision and recall by class", kind: precision_recall, arms: [conformer, t-rmhsa], labels: *labels}
  "6":
    title: "Table 6: public clips with overlapping events"
    arms: [conformer, t-rmhsa]
    heading: Technique
    splits: [test_overlap]
    metrics: [event_f1_macro]
    labels: *labels

figures:
  figure-5:
    title: "Figure 5: shared against event-specific activations"
    kind: activations
    arms: [conformer, t-rmhsa]
    classes: [Electric_shaver_toothbrush, Speech]
