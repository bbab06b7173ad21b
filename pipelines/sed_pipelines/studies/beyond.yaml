description: The papers' future work and two better recipes, against quick's four arms. All have the same post-processing search.
seeds: 5

# Every setting was chosen on the household corpus's validation split.
defaults:
  postprocess: {boxes: {}, threshold: search, median: 1, mask_with_clip: true}

arms:
  crnn: {extends: quick/crnn}
  crnn+fpsl: {extends: quick/crnn+fpsl}
  conformer: {extends: quick/conformer}
  esa-net: {extends: quick/esa-net}

  fpsl-by-class:
    extends: crnn+fpsl
    train: {loss: {fpsl: {mask: class}}}
  fpsl-by-length:
    extends: fpsl-by-class
    train: {loss: {fpsl: {extent: 0.5}}}
  linear-softmax:
    extends: crnn
    model: {pooling_power: 1}
  esa-by-duration:
    extends: esa-net
    model: {duration_groups: 3}
  esa-net+fpsl:
    extends: esa-net
    train: {loss: {fpsl: {mask: class}}}

  # Each trains no longer than its quickest rival: crnn, and conformer.
  best-weak:
    extends: linear-softmax
    model: {gated: false, dropout: 0.1, subframes: 2}
    train:
      steps: 1600
      augment:
        pitch: 0.06
        mixup: {union: true, alpha: 5, probability: 0.75}
      loss: {foreground: {weight: 4}}
      optimiser: {kind: muon, weight_decay: 0.1, cool_down: 0.6, drop_every: null}
      calibration_clips: 240
  best:
    extends: best-weak
    train:
      steps: 1400
      batch: {strong: 12, weak: 12}
      targets: centre
      augment: {time_mask: null}

tables:
  weak:
    title: Trained on clip tags only
    arms: [crnn, crnn+fpsl, fpsl-by-class, fpsl-by-length, linear-softmax, best-weak]
  all-labels:
    title: Trained on all labels
    arms: [esa-net, conformer, esa-by-duration, esa-net+fpsl, best]
