spring:
  main.banner-mode: off
sluice:
  streams:
    clean:
      input-topic: raw
      output-topic: clean
      on-error: dead-letter
      processors:
        - { generator: filter, field: $.status, equals: paid }
        - { generator: copy_input }
        - { generator: mask_field, field: $.card, keep_last: 4 }
        - { generator: set_key, field: $.id }
        - { generator: route, topic: large, field: $.total, at_least: 1000 }
    shout:
      input-topic: raw
      output-topic: loud
      key: origin
      processors:
        - { generator: upper_case, source_field: $.country, target_field: $.country }
