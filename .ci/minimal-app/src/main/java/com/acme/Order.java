package com.acme;

import java.math.BigDecimal;

record Order(long id, BigDecimal total, boolean paid) {
}
