description: >-
  Zhang, Huang and Togneri, "Pseudo Strong Labels from Frame-Level Predictions for Weakly Supervised Sound Event
  Detection", arXiv:2501.03740. PSDS is at the paper's 50 thresholds.
paper: fpsl
seeds: 3

datasets:
  dcase2017: {benchmark: dcase2017}
  dcase2018: {benchmark: dcase2018}
  urban-sed:
    benchmark: urban-sed
    # Its weak labels are derived from its strong ones, and the paper does not augment it.
    settings:
      train:
        batch: {strong_as_weak: true}
        augment: {shift: null, mixup: null, time_mask: null, filter: null}

defaults:
  features: {pad: waveform}

arms:
  crnn: {extends: published/crnn}
  crnn+fpsl: {extends: published/crnn+fpsl}
  fdy-crnn: {extends: published/fdy-crnn}
  fdy-crnn+fpsl: {extends: published/fdy-crnn+fpsl}
  window: {extends: crnn+fpsl, sweep: {train.loss.fpsl.window: [1, 2, 4, 8, 16]}}
  threshold: {extends: crnn+fpsl, sweep: {train.loss.fpsl.threshold: [0.3, 0.4, 0.5, 0.6, 0.7]}}
  weight: {extends: crnn+fpsl, sweep: {train.loss.fpsl.weight: [0.1, 0.3, 0.5, 0.7, 0.9]}}
  crnn+fpsl-IV-E: {extends: crnn+fpsl, train: {loss: {fpsl: {threshold: 0.5, window: 4}}}}
  crnn-unmasked: {extends: crnn, postprocess: {mask_with_clip: false}}
  crnn+fpsl-unmasked: {extends: crnn+fpsl, postprocess: {mask_with_clip: false}}

tables:
  I:
    title: "Table I: with (+) and without FPSL"
    arms: [crnn, crnn+fpsl, fdy-crnn, fdy-crnn+fpsl]
    heading: Models
    metrics: &metrics [psds1_50, psds2_50, event_f1_macro, event_f1_micro, intersection_f1]
    labels:
      <<: &titles {psds1_50: PSDS1, psds2_50: PSDS2, event_f1_macro: E-F1 mac, event_f1_micro: E-F1 mic, intersection_f1: IB-F1}
      crnn+fpsl: crnn+
      fdy-crnn+fpsl: fdy-crnn+
  II: &window
    title: "Table II: window size on DCASE2017"
    datasets: [dcase2017]
    arms: [crnn, window]
    heading: Win_Size
    metrics: *metrics
    labels: {<<: *titles, crnn: baseline}
  III: {<<: *window, title: "Table III: window size on DCASE2018", datasets: [dcase2018]}
  IV: {<<: *window, title: "Table IV: threshold on DCASE2017", arms: [crnn, threshold], heading: Thresh}
  V: {<<: *window, title: "Table V: threshold on DCASE2018", datasets: [dcase2018], arms: [crnn, threshold], heading: Thresh}
  VI: {<<: *window, title: "Table VI: weight on DCASE2017", arms: [crnn, weight], heading: Weight}
  VII: {<<: *window, title: "Table VII: weight on DCASE2018", datasets: [dcase2018], arms: [crnn, weight], heading: Weight}
  IV-E:
    <<: *window
    title: "Section IV-E: threshold 0.5 and window 4 on DCASE2018"
    datasets: [dcase2018]
    arms: [crnn, crnn+fpsl-IV-E]
    heading: Models
  unmasked:
    title: Table I's CRNN without masking by the clip score, on which the paper is silent
    arms: [crnn-unmasked, crnn+fpsl-unmasked]
    heading: Models
    metrics: *metrics
    labels: *titles

figures:
  figure-2:
    title: "Figure 2: event F1 by class"
    kind: classes
    datasets: [dcase2018]
    arms: [crnn, crnn+fpsl-IV-E]
  figure-3:
    title: "Figure 3: a short sound and a stationary one"
    kind: cases
    datasets: [dcase2018]
    arms: [crnn, crnn+fpsl-IV-E]
    classes: [Cat, Blender]
