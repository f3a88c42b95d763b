sluice.stream-defaults.mode: once
billing.schedule: "-"
