version: 2
streams:
  - name: lines
    input_topic: orders
    output_topic: order-lines
    processors:
      - { generator: filter, expression: "size(items) < 100" }
      - { generator: copy_input }
      - { generator: mask_field, field: "$.items[*].card", keep_last: 4 }
      - { generator: lookup, table: rates, source_field: $.currency, target_field: $.rate, row_field: $.euros, on_miss: fail }
      - { generator: split, field: $.items, target_field: $.item }
      - { generator: compute_field, field: $.euros, expression: "round(item.price * item.quantity * rate, 2)" }
      - { generator: set_key, field: $.item.sku }
      - { generator: route, topic: large, expression: "euros >= 100", copy: true }
