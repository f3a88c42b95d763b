package com.example.shop;

public record Order(int id, String country, long cents) {
}
