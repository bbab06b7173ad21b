description: The recipe was derived from the training and validation data. derived.yaml has it as a study to edit.
seeds: 1

arms:
  auto:
    extends: beyond/best
    auto: {keep: []}
    # The rules replace these. They stand here so that a setting of the user's does not contradict `best`'s.
    features: {sample_rate: 768000, n_fft: 65536, hop: 128}
    model: {pools: [[1, 1], [1, 1], [1, 1], [1, 1]], subframes: null}
