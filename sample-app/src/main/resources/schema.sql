create table if not exists orders (
    id       bigint primary key,
    customer varchar(100) not null,
    currency char(3) not null,
    total    numeric(14, 2) not null
);

create table if not exists invoices (
    order_id bigint primary key,
    customer varchar(100) not null,
    euros    numeric(14, 2) not null
);
