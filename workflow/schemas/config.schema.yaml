# Defaults stand in workflow/wordorder/config/, and the sizes in sizes.yaml.
$schema: https://json-schema.org/draft/2020-12/schema
description: A study needs at least `name` and `corpora`; config.yaml is a template.
type: object
additionalProperties: false
required: [name, corpora]
properties:
  name:
    description: The study's name, and that of its folder under `results/`, where slashes, braces and angle brackets become `_`.
    type: string
    pattern: '^[^.\s][^\x00-\x1f]*$'
  corpora:
    description: The corpora, each under a name of letters, digits, `-` and `_`.
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/identifier"}
    additionalProperties: {$ref: "#/$defs/corpus"}
  reordering:
    description: The reordering study. A study that is absent does not run.
    type: object
    additionalProperties: false
    properties:
      corpora: {$ref: "#/$defs/study_corpora"}
      systems:
        description: The reorderers to train and score. `NAME+lm` adds a language model to one's search, and `lm` has that alone.
        $ref: "#/$defs/names"
        items: {$ref: "#/$defs/reorderer"}
      lm:
        description: Under a language's code, a causal Hugging Face checkpoint. Any other language has the 5-gram model of its training text.
        type: object
        additionalProperties: {$ref: "#/$defs/path"}
  smt:
    description: The study of phrase-based and neural translation, in both directions.
    type: object
    additionalProperties: false
    properties:
      corpora: {$ref: "#/$defs/study_corpora"}
      systems:
        description: The systems to build and score. They are `guided` and `guided-neural`; `lexicalized`, `lexicalized-wide`, `monotone` and `neural`, each also after `preorder+`; and `monotone+` or `transfer+` before any reorderer.
        $ref: "#/$defs/names"
        items: {type: string}
      phrases:
        description: The phrase table.
        type: object
        additionalProperties: false
        properties:
          max_length:
            description: The most words on either side of a phrase pair.
            $ref: "#/$defs/count"
            maximum: 7
          max_translations:
            description: A source phrase keeps this many entries; `null` keeps all.
            type: [integer, "null"]
            minimum: 1
      language_model:
        description: The target language's n-gram model.
        type: object
        additionalProperties: false
        properties:
          order:
            description: The longest n-gram.
            $ref: "#/$defs/count"
          text:
            description: Under a language's code, sources of monolingual text to add to the corpus's.
            type: object
            additionalProperties: {$ref: "#/$defs/sources"}
          arpa:
            description: Under a language's code, an ARPA file to use instead of estimating one.
            type: object
            additionalProperties: {$ref: "#/$defs/path"}
          lmplz:
            description: >-
              KenLM's `lmplz` program, with any options, for text that memory cannot hold.
              `auto` takes it if it is on the PATH. It sorts in 12 GB, unless you give `-S`.
            type: [string, "null"]
      search:
        description: The decoder's limits.
        type: object
        additionalProperties: false
        properties:
          distortion_limit:
            description: The longest jump of `lexicalized`.
            $ref: "#/$defs/whole"
            maximum: 60
          stack_size:
            description: Hypotheses kept for each number of translated words.
            $ref: "#/$defs/count"
          table_limit:
            description: Translations tried for each source phrase.
            $ref: "#/$defs/count"
      il:
        description: The IL that this study's networks learn from. By default the paper's, with any keys that the config's `il` gives.
        $ref: "#/$defs/il"
      wide_limit:
        description: The longest jump of `lexicalized-wide` and `guided`.
        $ref: "#/$defs/whole"
        maximum: 60
      order_cost:
        description: What `guided` pays for each pair of words that it orders against the pairwise model. That is 1 − 2p, or the log-odds against.
        enum: [probability, log-odds]
      tuning:
        description: MERT on dev, for each system and seed.
        type: object
        additionalProperties: false
        properties:
          iterations:
            description: The most decodings of dev. The first has Moses' default weights.
            $ref: "#/$defs/count"
          nbest:
            description: Translations kept of each sentence in each iteration.
            $ref: "#/$defs/count"
  probing:
    description: The probing study. Its first corpus supplies the WRD instances.
    type: object
    additionalProperties: false
    properties:
      corpora: {$ref: "#/$defs/study_corpora"}
      language:
        description: The probed language, from which every pair translates; by default, the first corpus's first.
        type: string
      unit:
        description: What is moved. With `piece`, every pair's source has the first corpus's subwords.
        enum: [word, piece]
      codes:
        description: BPE codes for the first corpus, to use instead of learning them.
        $ref: "#/$defs/path"
        type: [string, "null"]
      encoders:
        description: The encoders to compare.
        $ref: "#/$defs/names"
        items: {$ref: "#/$defs/encoder"}
      conditions:
        description: >-
          By default `wrd`, `nmt` and `untrained`, with `pretrained` if there are checkpoints.
          Monolingual text has no `nmt`, and with checkpoints it has `pretrained` alone.
        $ref: "#/$defs/names"
        items: {enum: [wrd, nmt, untrained, pretrained]}
      pretrained:
        description: Hugging Face checkpoints, as names, `name@revision` or folders. Each gets a twin with random weights.
        type: array
        uniqueItems: true
        items: {$ref: "#/$defs/path"}
      layer:
        description: Which layer of a frozen encoder gives its score. `best` is chosen on dev.
        enum: [best, last]
      controls:
        description: "`ngram` is a baseline with no network. `codelength` says how few instances a frozen encoder's detector needs."
        type: array
        uniqueItems: true
        items: {enum: [ngram, codelength]}
      instances:
        description: How many WRD instances are drawn from each split.
        type: object
        additionalProperties: false
        properties:
          train: {description: For training., type: integer, minimum: 1}
          dev: {description: For choosing checkpoints and layers., type: integer, minimum: 1}
          test: {description: For the reported scores., type: integer, minimum: 1}
      extra_tests:
        description: More test sets, each under a name. Their tokens must be of the same `unit`.
        type: object
        propertyNames: {$ref: "#/$defs/identifier"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [x, y]
          properties:
            x: {description: A changed sentence a line., $ref: "#/$defs/path"}
            y: {description: "A label a line: `I O`.", $ref: "#/$defs/path"}
  size:
    description: A table of settings for the models and subwords (`workflow/schemas/sizes.yaml`).
    enum: [quick, demo, small, medium, base]
  models:
    description: Settings of each kind of network, over those of the size.
    type: object
    additionalProperties:
      description: Any other reorderer, under its name. Its settings lie over the pointer's.
      $ref: "#/$defs/model"
    properties:
      transformer:
        description: The network of both `transformer` and `transformer-constrained`.
        $ref: "#/$defs/model"
      pointer:
        description: The `pointer` reorderer, which also does the preordering.
        $ref: "#/$defs/model"
      pairwise:
        description: The pairwise order model, which guides the decoder of `guided`.
        $ref: "#/$defs/model"
      neural:
        description: The translator of `neural`, `preorder+neural` and `guided-neural`.
        $ref: "#/$defs/model"
      wrd:
        description: An encoder that is trained together with its detector.
        $ref: "#/$defs/model"
      translation:
        description: The translation models. An `untrained` encoder has their shape too.
        $ref: "#/$defs/model"
      probe:
        description: The training of detectors on a frozen encoder, which gives them their shape.
        $ref: "#/$defs/model"
  text:
    description: How text is cleaned and cut up.
    type: object
    additionalProperties: false
    properties:
      max_tokens:
        description: >-
          Training pairs with a longer side are dropped and counted. By default 80, and more for
          a side that is cut into characters.
        type: [integer, "null"]
        minimum: 1
        maximum: 1000
      deduplicate:
        description: Drop training pairs that repeat an earlier one.
        type: boolean
      remove_overlap:
        description: >-
          Drop training pairs of which a side equals a dev or test sentence, ignoring case, spacing
          and punctuation. When off, they are only counted.
        type: boolean
      merges:
        description: The number of BPE merges.
        $ref: "#/$defs/whole"
      repair:
        description: Mend what the original tokenisers and truecaser do to marks, numbers and quotes. The papers' presets turn it off.
        type: boolean
      revision:
        description: Of the repairs. 1 cuts addresses and words with a mark inside apart, and so keeps the networks of earlier releases.
        enum: [1, 2]
      languages:
        description: Overrides for a language, under its code.
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            tokenizer:
              description: By default, chosen by the code. `none` is for text that is tokenised already.
              enum: [moses, moses-hyphens, indic, japanese, kytea, icu, characters, none]
            truecase:
              description: By default, on for languages that have capitals.
              type: boolean
            kytea_model:
              description: Segment with the `kytea` program and this model file.
              $ref: "#/$defs/path"
  analysis:
    description: How every translation and reference of every test set orders its words.
    type: object
    additionalProperties: false
    properties:
      corpora: {$ref: "#/$defs/study_corpora"}
      alignment:
        description: Its aligner. By default the config's `alignment`, or without one `pretrained`, but `fast_align` for generated text.
        $ref: "#/$defs/alignment"
  alignment:
    description: How words are aligned.
    $ref: "#/$defs/alignment"
  il:
    description: >-
      How links become the reordering study's input. By default it is `attach: end` and `ties: spelling`, which keep nothing of the true order.
    $ref: "#/$defs/il"
  outputs:
    description: Other people's systems, to be scored in the tables beside ours.
    type: array
    items: {$ref: "#/$defs/output"}
  report:
    description: What the report shows.
    type: object
    additionalProperties: false
    properties:
      papers:
        description: Show the papers' own figures. By default, only for their languages and on real text.
        type: [boolean, "null"]
  resamples:
    description: Bootstrap resamples for each interval and paired test.
    $ref: "#/$defs/count"
  data_seed:
    description: Seeds the hold-out, generated text, the IL's shuffles and WRD instances.
    $ref: "#/$defs/whole"
  seeds:
    description: Every model is trained once for each. Seeds initialisation, batches, dropout and tuning.
    type: array
    items: {type: integer, minimum: 0}
    minItems: 1
    uniqueItems: true
  resources:
    description: What the jobs get. Changing it reruns nothing.
    type: object
    additionalProperties: false
    properties:
      threads:
        description: CPU threads for each job that runs a network, or makes its subwords and examples.
        $ref: "#/$defs/count"
      workers:
        description: Processes for each other job that streams text, or decodes with a phrase-based system.
        $ref: "#/$defs/count"
      gpus:
        description: >-
          GPUs to ask a cluster for, for each training; several share each update between them.
          A job that finds a GPU uses it even at 0, unless it is too brief to gain by it.
        $ref: "#/$defs/whole"
      cuda_graphs:
        description: On a GPU, compile the layers and replay each step as CUDA graphs.
        type: boolean
      model_mb:
        description: Main memory for each process that runs a network, apart from its data.
        $ref: "#/$defs/count"
      training_minutes:
        description: The time limit of a training's first try. A retry resumes, and gets longer.
        $ref: "#/$defs/count"
      max_minutes:
        description: No job asks for more time than this, the partition's limit.
        $ref: "#/$defs/count"
  mirror:
    description: >-
      A folder that is searched, by file name and checksum, before any download. The environment
      variable `WORDORDER_MIRROR` does the same.
    type: [string, "null"]

$defs:
  identifier:
    description: Use letters, digits, `-` and `_`.
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"
  names:
    type: array
    minItems: 1
    uniqueItems: true
  study_corpora:
    description: The corpora to run it on; by default, all.
    $ref: "#/$defs/names"
    items: {type: string}
  path:
    type: string
    minLength: 1
    format: path

  il:
    type: object
    additionalProperties: false
    properties:
      key:
        description: A word sorts by the mean, or the first, of its linked source positions. `random` shuffles all the words.
        enum: [mean, first, random]
      attach:
        description: An unlinked word goes with the linked word before it or after it, to a random place, or to the end.
        enum: [previous, next, random, end]
      ties:
        description: Words with equal keys keep their true order, are shuffled, or sort by their spelling.
        enum: [keep, shuffle, spelling]

  alignment:
    type: object
    additionalProperties: false
    properties:
      model:
        description: "`pretrained` reads a multilingual encoder, and makes the best links. `eflomal` and `fast_align` learn from the corpus, and are quicker. A path names a folder that `train-aligner` wrote, or your own aligner."
        $ref: "#/$defs/aligner"
      stem:
        description: Align on this many first characters of each word, in lower case. It helps where words have many forms.
        type: [integer, "null"]
        minimum: 1
      binary:
        description: The original `fast_align` program, to use instead of the built-in one.
        type: [string, "null"]
      checkpoint:
        description: For `pretrained`, a Hugging Face checkpoint, as a name or a folder.
        $ref: "#/$defs/path"
      layer:
        description: For `pretrained`, link by this layer alone, with no head. A checkpoint that has no head reads the one at two thirds of its depth.
        type: [integer, "null"]
        minimum: 1
      threshold:
        description: For `pretrained`. Higher gives fewer and surer links. The default suits the head or the checkpoint.
        type: [number, "null"]
      precision:
        description: For `pretrained`. `auto` is bf16 where the processor has it, or else int8 for the default checkpoint on x86, or else fp32.
        enum: [auto, fp32, bf16, int8]
      shards:
        description: The jobs among which `pretrained` shares a corpus. The links do not depend on it.
        $ref: "#/$defs/count"

  corpus:
    type: object
    additionalProperties: false
    properties:
      languages:
        description: Its one or two language codes. Needed unless the name is two codes and a hyphen.
        $ref: "#/$defs/names"
        maxItems: 2
        items:
          description: A language code looks like en, kan, pt-BR or zh_Hans.
          type: string
          pattern: "^[A-Za-z]{2,8}([-_][A-Za-z0-9]+)*$"
      train:
        description: Sources of training text, which are concatenated. `analysis` needs none.
        $ref: "#/$defs/sources"
      dev:
        description: Sources of an external dev set, which never loses a line.
        $ref: "#/$defs/sources"
      test:
        description: Sources of an external test set, which never loses a line.
        $ref: "#/$defs/sources"
      tests:
        description: More test sets, each under a name, and scored apart. They never change the training data.
        type: object
        propertyNames: {$ref: "#/$defs/identifier"}
        additionalProperties: {$ref: "#/$defs/sources"}
      references:
        description: Under a test set's name (or `dev`, `test`) and a language's code, raw files of further references.
        type: object
        additionalProperties:
          type: object
          additionalProperties:
            type: array
            items: {$ref: "#/$defs/path"}
      folder:
        description: Where this corpus's relative paths start, if not at the working directory.
        $ref: "#/$defs/path"
      needs_folder:
        description: >-
          For a corpus that each user must obtain. Until `folder` is set, it is left out, and this
          text is shown as a warning.
        type: string
      links:
        description: >-
          Your own Pharaoh links, a line for each line of `train`, to use instead of aligning.
          Both languages then need `tokenizer: none`.
        $ref: "#/$defs/path"
      gold:
        description: Human links, against which the `alignment` study measures the aligner. No model trains on their sentences.
        type: object
        additionalProperties: false
        required: [files, links]
        properties:
          files:
            description: A tokenised file for each language, which is cut at U+0020 alone.
            type: array
            items: {$ref: "#/$defs/path"}
          links:
            description: A line for each pair, from the first language to the second. `0-2` is sure, and `1p3` or `1?3` possible.
            $ref: "#/$defs/path"
          one_based:
            description: Whether the links count positions from 1.
            type: boolean
          encoding:
            description: The files' encoding, if not UTF-8.
            type: string
      holdout:
        description: How many pairs are drawn from `train` and held out. With 0, the external set of that name serves.
        type: object
        additionalProperties: false
        properties:
          dev: {description: For choosing checkpoints., type: integer, minimum: 0}
          test: {description: For the reported scores., type: integer, minimum: 0}

  sources:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/source"}
  source:
    description: "A source looks like `files: [a.en, a.de]` or `file: a.tsv`."
    type: object
    additionalProperties: false
    properties:
      files:
        description: A line-aligned file for each language.
        type: array
        items: {$ref: "#/$defs/path"}
      file:
        description: A table, an archive, or monolingual text.
        $ref: "#/$defs/path"
      url:
        description: Like `file`, but downloaded.
        type: string
        pattern: "^https?://"
      mtdata:
        description: The id of a data set in mtdata's index.
        type: string
        pattern: '^[^/\s]+$'
      generate:
        description: This many English-Kannada pairs from the demo's grammar.
        $ref: "#/$defs/count"
      sha256:
        description: The download's SHA-256 checksum, as 64 hexadecimal digits in quotes.
        type: string
        pattern: "^[0-9a-fA-F]{64}$"
      md5:
        description: The download's MD5 checksum, as 32 hexadecimal digits in quotes.
        type: string
        pattern: "^[0-9a-fA-F]{32}$"
      members:
        description: In an archive, a member for each language, or one table. Globs work.
        type: array
        minItems: 1
        maxItems: 2
        items: {type: string}
      columns:
        description: A table's column for each language, by name or by number from 1.
        type: array
        minItems: 1
        maxItems: 2
        items: {type: [string, integer]}
      header:
        description: Whether a table's first row holds its columns' names.
        type: boolean
      delimiter:
        description: What separates a table's columns.
        type: string
      format:
        description: The format, where the file's name does not tell it.
        enum: [text, tsv, csv, jsonl, parquet, sgml, tmx, xml]
      encoding:
        description: The text's encoding, if not UTF-8.
        type: string
      blank:
        description: Values that stand for no text, such as `"NaN"`. Training pairs with such a side are dropped and counted.
        type: array
        items: {type: string}

  output:
    description: "An output looks like `{name: mine, study: smt, testset: en-de/test, language: de, file: mine.de}`."
    type: object
    additionalProperties: false
    required: [name, testset, language, file]
    properties:
      name: {description: "The system's name in the tables, which starts with a letter or a digit.", type: string, pattern: '^\w[^\x00-\x1f]*$'}
      study: {description: Whose tables it joins. Those of `probing` are its translators'. Any translation joins `analysis` too., enum: [reordering, smt, probing, analysis]}
      testset: {description: "A corpus and one of its sets, as in `en-de/test`.", type: string}
      language: {description: The language that it wrote., type: string}
      file: {description: A line for each line of the test set., $ref: "#/$defs/path"}
      tokenized: {description: Whether the file is tokenised as the study's text is., type: boolean}
      encoding: {description: "The file's encoding, if not UTF-8.", type: string}

  model:
    type: object
    additionalProperties: false
    properties:
      encoder:
        description: The encoder's sequence sublayer. The probing study sets its own.
        $ref: "#/$defs/encoder"
      pretrained:
        description: For `pointer` and `pairwise`, a Hugging Face checkpoint whose frozen states join each word's vector.
        $ref: "#/$defs/path"
      layers:
        description: Layers of the encoder, and of the decoder if there is one.
        $ref: "#/$defs/count"
      width:
        description: The size of a hidden state.
        type: integer
        minimum: 2
      feed_forward:
        description: The inner size of the feed-forward sublayer.
        $ref: "#/$defs/count"
      heads:
        description: Attention heads; an even number that divides the width.
        type: integer
        minimum: 2
      dropout:
        description: Dropout on embeddings and on each sublayer's output.
        $ref: "#/$defs/share"
      attention_dropout:
        description: Dropout on attention weights.
        $ref: "#/$defs/share"
      word_dropout:
        description: The share of its input pieces that a pointer or a pairwise model sees as unknown in training.
        $ref: "#/$defs/share"
      label_smoothing:
        description: Label smoothing, for models with a decoder.
        $ref: "#/$defs/share"
      steps:
        description: The most updates to train for.
        $ref: "#/$defs/count"
      batch_size:
        description: The size of a batch, in `batch_unit`.
        $ref: "#/$defs/count"
      batch_unit:
        description: Tokens are counted on the longer side, with padding.
        enum: [tokens, sentences]
      accumulate:
        description: Batches in each update.
        $ref: "#/$defs/count"
      optimizer:
        description: With `muon`, the hidden matrices get orthogonalised updates, and the rest AdamW's, at the same rate.
        enum: [adamw, muon]
      learning_rate:
        description: The rate at the end of the warm-up.
        type: number
        exclusiveMinimum: 0
      warmup:
        description: The number of warm-up steps or, if below 1, their share of `steps`.
        type: number
        minimum: 0
      schedule:
        description: How the rate falls after the warm-up.
        enum: [linear, inverse-sqrt, constant]
      weight_decay:
        description: Decoupled decay, on matrices only.
        type: number
        minimum: 0
      clip:
        description: The greatest norm of a gradient; 0 for no limit.
        type: number
        minimum: 0
      validate_every:
        description: Steps between validations on dev.
        $ref: "#/$defs/count"
      patience:
        description: Stop after this many validations without a gain; 0 for never.
        $ref: "#/$defs/whole"
      average:
        description: Average the weights of this many last validations; 1 keeps the best instead. A frozen encoder's detectors each take those that end at their own best.
        $ref: "#/$defs/count"
      beam:
        description: The beam of the search. Changing it retrains nothing.
        $ref: "#/$defs/count"
      length_penalty:
        description: The exponent of a translation model's length penalty. Changing it retrains nothing.
        type: number
        minimum: 0
  count:
    type: integer
    minimum: 1
  whole:
    type: integer
    minimum: 0
  share:
    type: number
    minimum: 0
    exclusiveMaximum: 1
  encoder:
    type: string
    format: encoder
  reorderer:
    type: string
    format: reorderer
  aligner:
    type: string
    format: aligner
