package com.example.shop;

public record Invoice(int order, long cents) {
}
