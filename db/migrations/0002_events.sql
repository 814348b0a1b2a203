-- Written by hand, since drizzle-kit cannot express partitions. db/events.ts describes the same table.
CREATE TABLE events (
  at timestamptz NOT NULL,
  received_at timestamptz NOT NULL,
  device_time bigint NOT NULL,
  seq bigint NOT NULL,
  batch_id bigint NOT NULL,
  policy_version bigint NOT NULL,
  dropped bigint,
  id uuid NOT NULL,
  device_id uuid NOT NULL,
  user_id uuid,
  workaround_of uuid,
  kind text NOT NULL,
  verdict text NOT NULL,
  severity text NOT NULL,
  owner text,
  hostname text NOT NULL,
  agent text,
  tool text,
  repo text,
  branch text,
  session text,
  group_key text,
  rules text[] NOT NULL,
  teams text[] NOT NULL,
  flags text[] NOT NULL,
  grants text[] NOT NULL,
  text text NOT NULL,
  rule_id text,
  folder text,
  fingerprint text,
  client_version text NOT NULL,
  hash text NOT NULL,
  salt text NOT NULL,
  matches jsonb NOT NULL,
  span jsonb,
  effects jsonb NOT NULL,
  erasure jsonb,
  -- Time order and the paging cursor. The device is in the key so that Citus can distribute by it.
  PRIMARY KEY (at, id, device_id)
) PARTITION BY RANGE (at);--> statement-breakpoint
CREATE INDEX events_id ON events (id);--> statement-breakpoint
CREATE INDEX events_batch ON events (batch_id);--> statement-breakpoint
-- One inverted index serves every mix of filters and text: it intersects them before it reads a row.
CREATE INDEX events_search ON events USING gin (
  text gin_trgm_ops, rules, teams, flags, grants,
  kind, verdict, severity, owner, user_id, device_id, hostname, agent, tool, repo, branch, session, group_key
);--> statement-breakpoint
-- Creating the table and then attaching it takes no lock that would block searches or uploads.
CREATE FUNCTION ensure_event_partition(month text) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' AS $$
DECLARE
  name text := 'events_' || replace(month, '-', '_');
  start timestamptz := (month || '-01')::timestamptz;
BEGIN
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  LOCK TABLE ONLY events IN SHARE UPDATE EXCLUSIVE MODE;
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('CREATE TABLE %I (LIKE events)', name);
  EXECUTE format('ALTER TABLE events ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', name, start, start + interval '1 month');
END $$;
