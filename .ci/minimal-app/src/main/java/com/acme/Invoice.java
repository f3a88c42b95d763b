package com.acme;

import java.math.BigDecimal;

record Invoice(long order, BigDecimal amount) {
}
