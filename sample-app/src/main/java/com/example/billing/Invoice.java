package com.example.billing;

import java.math.BigDecimal;

public record Invoice(long orderId, String customer, BigDecimal euros) {
}
