create table if not exists invoices (
    order_id bigint primary key,
    customer varchar(100) not null,
    euros    numeric(14, 2) not null
);
