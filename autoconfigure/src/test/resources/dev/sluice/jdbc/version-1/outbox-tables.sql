create table sluice_outbox (
    id             bigint generated always as identity primary key,
    format_version integer      not null,
    created_millis bigint       not null,
    topic          varchar(249) not null,
    record_key     varbinary,
    record_value   varbinary,
    headers        varbinary
);
create table sluice_outbox_relay (
    id             integer     primary key,
    outbox_id      varchar(36) not null,
    owner_id       varchar(36),
    renewals       bigint      not null,
    timeout_millis bigint      not null
);
insert into sluice_outbox (format_version, created_millis, topic, record_key, record_value, headers)
values (1, 1798761600000, 'orders', stringtoutf8('7'), stringtoutf8('{"n":7}'),
    stringtoutf8('[{"name":"type","value":"cGxhY2Vk"}]'));
insert into sluice_outbox_relay values (1, '0b0e7a52-4c1d-4a43-9f0a-2d6c1f6f7a11', 'a relay that was killed', 41, 100);
