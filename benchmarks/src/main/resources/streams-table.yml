# No stream starts by itself, so the table is loaded at its first lookup, on the clock.
sluice:
  lookups:
    table: { topic: "${job.input}-table" }
  streams:
    table:
      input-topic: ${job.input}
      output-topic: ${job.output}
      processors:
        - { generator: copy_field, source_field: $.id, target_field: $.order }
        - { generator: copy_field, source_field: $.customer, target_field: $.customer }
        - { generator: lookup, table: table, source_field: $.id, target_field: $.tier, row_field: $.tier, on_miss: fail }
