spring.main.banner-mode: off
spring.autoconfigure.exclude: org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration
spring.kafka.bootstrap-servers: ${job.servers}
logging.config: classpath:benchmarks-logback.xml

sluice:
  stream-defaults.auto-start: false
  streams:
    reshape:
      <<: &topics { input-topic: "${job.input}", output-topic: "${job.output}" }
      processors:
        - { generator: copy_field, source_field: $.id, target_field: $.order }
        - { generator: copy_field, source_field: $.customer, target_field: $.customer }
        - { generator: copy_field, source_field: $.total, target_field: $.total }
        - { generator: copy_field, source_field: $.address.city, target_field: $.city }
        - { generator: static_field, field: $.origin, value: shop }
    static-field:
      <<: *topics
      processors:
        - { generator: static_field, field: $.out, value: shop }
    copy-field:
      <<: *topics
      processors:
        - { generator: copy_field, source_field: $.id, target_field: $.out }
    copy-input:
      <<: *topics
      processors:
        - { generator: copy_input }
    copy-regex:
      <<: *topics
      processors:
        - { generator: copy_regex, source_field: $.line, target_field: $.out, pattern: 'order=(\d+)', group: 1 }
    pretty-json:
      <<: *topics
      processors:
        - { generator: pretty_json, source_field: $.json, target_field: $.out }
    pretty-xml:
      <<: *topics
      processors:
        - { generator: pretty_xml, source_field: $.xml, target_field: $.out }
    filter:
      <<: *topics
      processors:
        - { generator: filter, field: $.level, equals: error }
    key-and-header:
      <<: *topics
      processors:
        - { generator: set_key, field: $.customer }
        - { generator: set_header, name: level, field: $.level }
    route:
      <<: *topics
      processors:
        - { generator: route, topic: "${job.output}", field: $.level, equals: error }
    remove-field:
      <<: *topics
      processors:
        - { generator: copy_input }
        - { generator: remove_field, field: $.card }
    rename-field:
      <<: *topics
      processors:
        - { generator: copy_input }
        - { generator: rename_field, source_field: $.xml, target_field: $.markup }
    mask-field:
      <<: *topics
      processors:
        - { generator: copy_input }
        - { generator: mask_field, field: $.card, keep_last: 4 }
    edits:
      <<: *topics
      processors:
        - { generator: copy_input }
        - { generator: mask_field, field: $.card, keep_last: 4 }
        - { generator: rename_field, source_field: $.xml, target_field: $.markup }
        - { generator: remove_field, field: $.id }
        - { generator: static_field, field: $.origin, value: shop }

# Each of the other streams exists only in the profile of its name.
---
spring.config.activate.on-profile: wildcards
sluice.streams.wildcards:
  input-topic: ${job.input}
  output-topic: ${job.output}
  processors:
    - { generator: copy_input }
    - { generator: mask_field, field: "$.lines[*].sku" }
---
spring.config.activate.on-profile: compute
sluice.streams.compute:
  input-topic: ${job.input}
  output-topic: ${job.output}
  processors:
    - { generator: filter, expression: "status == 'PAID' and total > 0" }
    - { generator: copy_input }
    - { generator: compute_field, field: $.gross, expression: "total * 1.19" }
    - { generator: compute_field, field: $.goods, expression: "sum(lines.![price * quantity])" }
---
spring.config.activate.on-profile: split
sluice.streams.split:
  input-topic: ${job.input}
  output-topic: ${job.output}
  processors:
    - { generator: copy_field, source_field: $.id, target_field: $.order }
    - { generator: copy_field, source_field: $.lines, target_field: $.lines }
    - { generator: split, field: $.lines, target_field: $.line }
---
spring.config.activate.on-profile: enrich
sluice.lookups.customers.topic: ${job.output}-customers
sluice.streams.enrich:
  input-topic: ${job.input}
  output-topic: ${job.output}
  processors:
    - { generator: copy_input }
    - { generator: lookup, table: customers, source_field: $.customer, target_field: $.buyer }
