description: Tiny networks on generated sounds. These figures only show that the pipeline works; they say nothing of the papers.
seeds: 1

datasets:
  generated: {generate: {}}

defaults:
  features: {n_fft: 1024, hop: 1024, mels: 32}
  model: {channels: [16, 32, 32], pools: [[1, 2], [1, 4], [1, 4]], dropout: 0}
  train: {steps: 300}

arms:
  crnn:
    extends: quick/crnn
    model: {gru_width: 32}
    train: {steps: 500, batch: {weak: 16}}

  crnn+fpsl:
    extends: crnn
    train: {loss: {fpsl: {}}}

  conformer:
    extends: quick/conformer
    model: {width: 32, blocks: 1, ff_width: 64}
    train: {batch: {strong: 8, weak: 4, unlabelled: 4}}

  esa-net:
    extends: conformer
    model: {kind: esa-net, ff_width: 32, branch_ff_width: 16}

tables:
  fpsl:
    title: CRNN with and without FPSL
    arms: [crnn, crnn+fpsl]
  esa:
    title: Conformer against ESA-Net
    arms: [conformer, esa-net]
