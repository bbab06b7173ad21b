title: FPSL
deviations:
  - "Where the paper is silent: batches of 48, scores masked by the clip score, all weak clips trained on, and the last epoch's teacher."
  - In Eq. 5 a class opens only its own window, the weak label does not gate the mask, and the loss is averaged over all cells.
  - The CRNN is FDY-SED's network without dynamic convolutions, and there is no consistency loss.
  - Prediction scales features by the training batches' mean extremes, where FDY-SED uses each test batch's own.
  - Scoring is in whole microseconds after merging same-class overlaps, which moves F1 by up to about 0.002 from sed_eval's.
  - Cross-triggers are averaged over the other classes. psds_eval 0.3.0, which FDY-SED pins, averaged over all, which raises PSDS2 by about 0.004.
  - Training is in bfloat16 where the device has it.
  - The authors picked the setting of section IV-E on the evaluation set, so its gain is optimistic here too.
  - Figure 3 shows each class's clip of median labelled time, since the paper does not name its own.
claims:
  - subject: FPSL in a CRNN
    datasets: &all [dcase2017, dcase2018, urban-sed]
    baseline: crnn
    arms: [crnn+fpsl]
    metrics: &metrics [psds1_50, psds2_50, event_f1_macro, event_f1_micro, intersection_f1]
  - {subject: FPSL in an FDY-CRNN, datasets: *all, baseline: fdy-crnn, arms: [fdy-crnn+fpsl], metrics: *metrics}
  - subject: FPSL
    datasets: &swept [dcase2017, dcase2018]
    baseline: crnn
    arms:
      - threshold[threshold=0.3]
      - threshold[threshold=0.4]
      - threshold[threshold=0.5]
      - threshold[threshold=0.7]
      - weight[weight=0.1]
      - weight[weight=0.5]
      - weight[weight=0.7]
      - weight[weight=0.9]
    metrics: [psds1_50]
  - subject: Widening the window beyond 4
    datasets: *swept
    baseline: window[window=4]
    arms: ["window[window=8]", "window[window=16]"]
    metrics: [psds1_50]
    expect: worse
  - &tuned {subject: FPSL as in section IV-E, datasets: [dcase2018], baseline: crnn, arms: [crnn+fpsl-IV-E], metrics: [psds1_50]}
  - {<<: *tuned, metrics: [event_f1_macro], classes: [Cat, Dishes, Dog]}
  - {<<: *tuned, metrics: [event_f1_macro], classes: [Blender, Vacuum_cleaner], expect: worse}
