title: ESA-Net
deviations:
  - The branches' heads are inferred from the four published parameter counts, which two other layouts also fit.
  - The paper's best Conformer is ConformerSED's released checkpoint; ours is the best seed by validation event F1.
  - The paper had fewer clips than the full set, and which ones is not known (Table 1).
  - Validation both selects the weights and tunes post-processing, as in the paper, so only the public figures are held out.
  - The variants differ in feed-forward width as well as in attention, as in the paper, so their comparison is confounded.
  - Feature statistics come from all training clips, and the audio is not rounded to 16 bits after filtering.
  - A class that no threshold finds keeps 0.5, where ConformerSED leaves it always on.
  - Scoring is in whole microseconds after merging same-class overlaps, which moves F1 by up to about 0.002 from sed_eval's.
  - Training is in bfloat16 where the device has it.
  - Figure 5 shows the first clip in which its two classes overlap, since the paper does not name its own.
claims:
  - &main
    subject: ESA-Net T-RMHSA in place of the Conformer
    datasets: [desed]
    baseline: conformer
    arms: [t-rmhsa]
    splits: [validation, test]
    metrics: [event_f1_macro, intersection_f1]
  - {<<: *main, subject: Relative position in Transformer branches, baseline: t-mhsa}
  - {<<: *main, subject: Relative position in Macaron branches, baseline: m-mhsa, arms: [m-rmhsa]}
  - {<<: *main, splits: [test_overlap], metrics: [event_f1_macro]}
  - {<<: *main, splits: [test], metrics: [event_f1_macro], classes: [Alarm_bell_ringing, Electric_shaver_toothbrush]}
