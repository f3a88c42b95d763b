name: Order cleaner
streams:
  - input_topic: raw
    output_topic: clean
    processors:
      - generator: static_field
        field: $.origin
        value: sklep żółty
      - generator: copy_field
        source_field: log.level
        target_field: $.level
      - generator: copy_regex
        source_field: $.line
        target_field: $.order
        pattern: 'order=(\d+)'
        group: 1
      - generator: pretty_json
        source_field: $.line
        target_field: $.pretty
  - name: payments
    input_topic: payments
    output_topic: payments-clean
    processors:
      - { generator: filter, field: $.test, equals: true, negate: true }
      - { generator: copy_input }
      - { generator: rename_field, source_field: user.name, target_field: user }
      - { generator: remove_field, field: [ $.cvv, $.id ] }
      - { generator: mask_field, field: card, keep_last: 4 }
      - { generator: set_key, field: $.id }
      - { generator: set_header, name: currency, field: $.currency }
      - { generator: route, topic: large, field: $.total, at_least: 1000 }
