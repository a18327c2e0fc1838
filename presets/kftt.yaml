# KFTT (CC BY-SA 3.0) in place of ASPEC: wordorder run --preset paper-probing --preset kftt

corpora:
  kftt:
    languages: [en, ja]
    train:
      - url: &kftt http://www.phontron.com/kftt/download/kftt-data-1.0.tar.gz
        members: [kftt-data-1.0/data/orig/kyoto-train.en, kftt-data-1.0/data/orig/kyoto-train.ja]
    dev:
      - url: *kftt
        members: [kftt-data-1.0/data/orig/kyoto-dev.en, kftt-data-1.0/data/orig/kyoto-dev.ja]
    test:
      - url: *kftt
        members: [kftt-data-1.0/data/orig/kyoto-test.en, kftt-data-1.0/data/orig/kyoto-test.ja]

probing: {corpora: [en-de, kftt]}
