package com.example.billing;

import java.math.BigDecimal;

/** What one unit of a currency is worth. */
public record Rate(String currency, BigDecimal euros) {
}
