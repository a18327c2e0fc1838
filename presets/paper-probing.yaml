# "Assessing the Ability of Self-Attention Networks to Learn Word Order", on its data and at its size:
#   wordorder run --preset paper-probing --config 'corpora={en-ja: {folder: /path/to/ASPEC}}'
# It needs a GPU. These URLs come from the data sets' own catalogues, and have not been tried.

name: paper-probing
size: base

corpora:
  en-de:  # WMT14
    train:
      - url: http://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
        sha256: "0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7"
        members: [training/europarl-v7.de-en.en, training/europarl-v7.de-en.de]
      - url: http://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
        sha256: "c7a74e2ea01ac6c920123108627e35278d4ccb5701e15428ffa34de86fa3a9e5"
        members: [commoncrawl.de-en.en, commoncrawl.de-en.de]
      - url: http://www.statmt.org/wmt14/training-parallel-nc-v9.tgz
        sha256: "cb8953f292298e6877ae433c98912b927cb0766b303f4540512ddd286c748485"
        members: [training/news-commentary-v9.de-en.en, training/news-commentary-v9.de-en.de]
    dev:
      - url: https://statmt.org/wmt13/test.tgz
        md5: "48eca5d02f637af44e85186847141f67"
        members: [test/newstest2013-src.en.sgm, test/newstest2013-src.de.sgm]
    test:
      - url: https://statmt.org/wmt14/test-full.tgz
        md5: "a8cd784e006feb32ac6f3d9ec7eb389a"
        members:
          - test-full/newstest2014-deen-src.en.sgm
          - test-full/newstest2014-deen-ref.de.sgm
  en-ja:
    needs_folder: >-
      ASPEC is licensed, so wordorder cannot download it. Apply for it, and name the folder that
      holds ASPEC-JE with --config 'corpora={en-ja: {folder: /path/to/ASPEC}}'.
      Or use KFTT, which is free, in its place: add --preset kftt.
    train:
      - {file: ASPEC-JE/train/train-1.txt, columns: [5, 4]}
      - {file: ASPEC-JE/train/train-2.txt, columns: [5, 4]}
    dev:
      - {file: ASPEC-JE/dev/dev.txt, columns: [4, 3]}
    test:
      - {file: ASPEC-JE/test/test.txt, columns: [4, 3]}

text:
  repair: false  # tokenise as the original tools do
  # The paper removes neither; the report counts the overlap.
  deduplicate: false
  remove_overlap: false
  languages:
    en: {tokenizer: moses-hyphens}  # as in the paper's released data
    de: {tokenizer: moses-hyphens}

probing: {corpora: [en-de, en-ja], unit: piece, layer: last}
