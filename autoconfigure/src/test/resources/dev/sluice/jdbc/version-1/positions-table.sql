-- The positions table in its first format. Never change this file: every later release must resume from it.
create table sluice_positions (
    group_id       varchar(255) not null,
    source_name    varchar(500) not null,
    partition_id   integer      not null,
    owner_id       varchar(36)  not null,
    format_version integer      not null,
    next_position  varchar(4000),
    primary key (group_id, source_name, partition_id)
);
insert into sluice_positions (group_id, source_name, partition_id, owner_id, format_version, next_position) values
    ('import', 'numbers', 0, '0b0f3c0e-5d0c-4a53-9d5e-0c6f1f1f7a11', 1, '{"kind":"numbers","version":1,"fields":{"next":"3"}}'),
    ('import', 'numbers', 1, '0b0f3c0e-5d0c-4a53-9d5e-0c6f1f1f7a11', 1, null),
    ('archive', 'numbers', 0, '7c9e6679-7425-40de-944b-e07fc1f90ae7', 1, '{"kind":"numbers","version":1,"fields":{"next":"1"}}');
