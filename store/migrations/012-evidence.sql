-- What `caseline verify` judges by. None of it is published, and no rule reads it.

-- The commands and messages that came to their end in this entry: applied, refused or discarded.
alter table caseline.history add column commands uuid[], add column messages uuid[];

-- Neither a claim nor a queued result writes history, so these wait here for the step that ends the attempt.
alter table caseline.tasks
  add column started_after integer,
  add column reported_attempt integer;
