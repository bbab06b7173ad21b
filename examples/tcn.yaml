# sedlab run examples/tcn.yaml --data CORPUS
description: A TCN with a focal loss and a spectral tilt, against the small Conformer.
code: [mine.py]
seeds: [42, 43]

arms:
  conformer:
    extends: quick/conformer

  tcn:
    extends: conformer
    model: {kind: "mine:Tcn", width: 64}

  tcn+focal+tilt:
    extends: tcn
    train:
      loss:
        supervised: {strong_frames: 0}
        focal: {kind: "mine:focal_loss", gamma: 2}
      augment:
        tilt: {kind: "mine:spectral_tilt"}
