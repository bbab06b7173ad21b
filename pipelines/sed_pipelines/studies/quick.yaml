description: Both comparisons with small networks and short trainings, sized for a CPU. This is no reproduction of either paper.
seeds: 3

# Widths, features and schedules were chosen on the household corpus's validation split.
# Augmentation, losses and post-processing are the papers', with plain noise and clicks that are no events.
# An output frame lasts 128 ms.
defaults:
  features: {n_fft: 2048, hop: 1024, mels: 64, clip_seconds: null, scale_to: background, highpass_hz: null}
  normalise: {kind: standardise, clamp_db: [-50, 80], range_db: null}
  model: {channels: [16, 32, 64, 64], pools: [[2, 4], [1, 4], [1, 2], [1, 2]]}
  train:
    batch: {follow_corpus: true}
    augment: {plain_noise: 0.04, clicks: 0.3}
    teacher: {decay: 0.99}
    precision: float32
    threads: 1

arms:
  crnn:
    extends: published/crnn
    model: {dropout: 0.25, gru_width: 64, gru_layers: 1}
    train:
      steps: 1600
      batch: {weak: 24}
      optimiser: {learning_rate: 0.004, warm_up: 0.1, drop_every: 0.8}
    postprocess: {median: 3}

  crnn+fpsl:
    extends: crnn
    train: {loss: {fpsl: {}}}

  conformer:
    extends: published/conformer
    model: {dropout: 0, width: 48, heads: 2, blocks: 2, ff_width: 128}
    train:
      steps: 1000
      batch: {strong: 8, weak: 8, unlabelled: 4}
      optimiser: {learning_rate: 0.003, drop_every: 0.8}
      selection: {every: 100, patience: null}

  esa-net:
    extends: conformer
    model: {kind: esa-net, blocks: 1, ff_width: 64, branch_ff_width: 32}

tables:
  fpsl:
    title: CRNN with and without FPSL
    arms: [crnn, crnn+fpsl]
  esa:
    title: Conformer against ESA-Net
    arms: [conformer, esa-net]
