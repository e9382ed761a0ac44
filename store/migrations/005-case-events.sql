-- One row. It is a time, so that a new epoch is higher than those that a restored database has forgotten.
create table caseline.epoch (
  value bigint not null,
  is_the_one boolean primary key default true check (is_the_one)
);

insert into caseline.epoch (value) values (extract(epoch from now()) * 1000);

alter table caseline.history add column status text not null default 'active';

alter table caseline.tasks
  add column model_key text,
  add column started_at timestamptz,
  add column handed_in_at timestamptz;

alter table caseline.incidents add column model_key text;
