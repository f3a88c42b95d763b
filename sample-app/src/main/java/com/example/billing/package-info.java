/**
 * Turns paid orders into invoices, books those in a database, and feeds an analytics
 * topic.
 */
@NullMarked
package com.example.billing;

import org.jspecify.annotations.NullMarked;
