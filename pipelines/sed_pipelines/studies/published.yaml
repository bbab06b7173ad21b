description: The papers' full-size recipes on your corpus. This is no reproduction of their tables, which used other data.
seeds: 3

arms:
  crnn:
    features: {n_fft: 2048, hop: 256, mels: 128, mel_scale: htk, clip_seconds: 10}
    normalise: {kind: batch_minmax, clamp_db: [-50, 80]}
    model: {kind: crnn}
    train:
      epochs: 200
      batch: {weak: 48}
      augment:
        shift: {std_seconds: 1.44}  # 90 frames
        mixup: {alpha: 0.2}
        time_mask: {}
        filter: {}
      optimiser: {kind: adam, learning_rate: 0.001, warm_up: 0.25}
      scored: teacher
    postprocess: {median: 7, edges: reflect, mask_with_clip: true}

  crnn+fpsl:
    extends: crnn
    train: {loss: {fpsl: {threshold: 0.6, window: 1, weight: 0.3}}}

  fdy-crnn:
    extends: crnn
    model: {kind: fdy-crnn}

  fdy-crnn+fpsl:
    extends: crnn+fpsl
    model: {kind: fdy-crnn}

  conformer:
    features:
      {n_fft: 1024, hop: 323, mels: 64, mel_scale: slaney, highpass_hz: 10, peak_dbfs: -3, clip_seconds: 10}
    normalise: {kind: standardise, range_db: 80}
    model: {kind: conformer}
    train:
      steps: 30000
      batch: {strong: 32, weak: 32, unlabelled: 64, separate: true}
      targets: centre
      augment:
        shift: {probability: 0.5, std_seconds: 1.816875}  # 90 frames
        noise: {probability: 0.5, std: 0.25}
        mixup: {probability: 0.5, alpha: 0.2, stage: normalised, unlabelled: true}
      loss:
        supervised: {strong_frames: 1, strong_tags: 0.5, weak_tags: 0.5}
        consistency: {weight: 2, ramp_up: 0.3333333333333333}
      optimiser:
        kind: radam
        learning_rate: 0.001
        betas: [0.9, 0.98]
        eps: 1.0e-9
        weight_decay: 1.0e-6
        max_gradient_norm: 5
        drop_every: 0.3333333333333333
      teacher: {start: random}
      scored: student
      selection: {every: 250, patience: 11}
    postprocess: {threshold: search, median: search, edges: zeros, inclusive: true}

  esa-net:
    extends: conformer
    model: {kind: esa-net, branch: t-rmhsa}

tables:
  fpsl:
    title: CRNN with and without FPSL
    arms: [crnn, crnn+fpsl]
    metrics: &fpsl_metrics [psds1_50, psds2_50, event_f1_macro, event_f1_micro, intersection_f1]
  fpsl-fdy:
    title: FDY-CRNN with and without FPSL
    arms: [fdy-crnn, fdy-crnn+fpsl]
    metrics: *fpsl_metrics
  esa:
    title: Conformer against ESA-Net
    arms: [conformer, esa-net]
    metrics: [event_f1_macro, intersection_f1, psds1, psds2]
