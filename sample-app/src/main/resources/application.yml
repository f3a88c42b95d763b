spring:
  application.name: ${billing.prefix}billing
  kafka.bootstrap-servers: localhost:9092

billing:
  # Goes before each topic and group, so that several environments can share a cluster.
  prefix: ""
  schedule: "0 * * * * *"

sluice:
  sources:
    orders:
      topic: ${billing.prefix}orders
      type: com.example.billing.Order
      group-id: ${billing.prefix}billing
      limit: 30000
    issued-invoices:
      topic: ${billing.prefix}invoices
      type: com.example.billing.Invoice
      group-id: ${billing.prefix}ledger
  destinations:
    imported-orders:
      topic: ${billing.prefix}orders
      type: com.example.billing.Order
    invoices:
      topic: ${billing.prefix}invoices
      type: com.example.billing.Invoice
      transactional: true
    new-rates:
      topic: ${billing.prefix}rates
      type: com.example.billing.Rate
  lookups:
    rates:
      topic: ${billing.prefix}rates
      type: com.example.billing.Rate
  outbox: { enabled: true }
  networks:
    booking: { schedule: "${billing.schedule}", require: exactly-once }
  streams:
    analytics:
      input-topic: ${billing.prefix}orders
      output-topic: ${billing.prefix}analytics
      on-error: dead-letter
      processors:
        - { generator: filter, field: $.paid, equals: true }
        - { generator: copy_input }
        - { generator: remove_field, field: [ $.customer, $.paid ] }
        - { generator: mask_field, field: $.card, keep_last: 4 }
        - { generator: size_class, source_field: $.total, target_field: $.size, large_from: 500 }
        - { generator: set_key, field: $.id }
