-- The offsets table in the format of the first release. Never change this file: every later release must resume from it.
create table sluice_offsets (
    group_id     varchar(255) not null,
    topic        varchar(249) not null,
    partition_id integer      not null,
    next_offset  bigint       not null,
    cluster_id   varchar(64)  not null,
    topic_id     varchar(64)  not null,
    primary key (group_id, topic, partition_id)
);
insert into sluice_offsets (group_id, topic, partition_id, next_offset, cluster_id, topic_id) values
    ('billing', 'orders', 0, 3, 'MkU3OEVBNTcwNTJENDM2Qg', 'n5l4V1x0Rk2mYq7cB8dJ3w'),
    ('billing', 'orders', 1, 4, 'MkU3OEVBNTcwNTJENDM2Qg', 'n5l4V1x0Rk2mYq7cB8dJ3w'),
    ('archive', 'orders', 0, 1, 'MkU3OEVBNTcwNTJENDM2Qg', 'n5l4V1x0Rk2mYq7cB8dJ3w');
