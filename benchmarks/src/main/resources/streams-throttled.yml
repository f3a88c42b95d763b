sluice.streams.throttled:
  input-topic: ${job.input}
  output-topic: ${job.output}
  throttle: { records: 50000, period: 1s }
  processors:
    - { generator: copy_input }
