spring.kafka.bootstrap-servers: localhost:9092
sluice:
  sources:
    orders: { topic: orders, type: com.acme.Order, group-id: billing, limit: 10000 }
  destinations:
    invoices: { topic: invoices, type: com.acme.Invoice, transactional: true }
