-- Chains: an ordinary entry is found from the row that it changed, and not through an index.
--
-- A row has a link to its latest such entry, and the entry has the link that the row had before.
-- A link is the first 63 bits of an entry's `request`, and then a bit that says which of that
-- entry's two links goes on. A chain ends at 0, or where pruning has passed.

UPDATE arbiter.migrations SET compatible = true WHERE name LIKE '%\_chains.sql';

LOCK TABLE arbiter.whole_rows, arbiter.journal;

-- Each is null where `first_row` or `second_row` has the entry in an index instead.
ALTER TABLE arbiter.journal ADD first_link int8, ADD second_link int8,
  ALTER first_link SET STATISTICS 0, ALTER second_link SET STATISTICS 0;

-- The link takes the place of a copy of the head's version, which as a link leads nowhere. A new
-- column would lie behind the head, whose unchanged end PostgreSQL then could not leave out of WAL.
CREATE OR REPLACE VIEW arbiter.profiles AS
  SELECT realms.id AS realm, r.id AS profile_id, p.*
  FROM arbiter.realms
  JOIN arbiter.stored_rows r ON (r.realm, r.kind) = (realms.key, 'Profile'),
  LATERAL (SELECT coalesce(max(value) FILTER (WHERE number = 3), 0) AS version,
                  max(convert_from(bytes, 'UTF8')) FILTER (WHERE number = 2) AS archetype,
                  count(*) FILTER (WHERE number = 5) > 0 AS npc,
                  coalesce(max(value) FILTER (WHERE number = 6), 0) AS hp,
                  coalesce(max(value) FILTER (WHERE number = 7), 0) AS max_hp,
                  coalesce(max(value) FILTER (WHERE number = 9), 0) AS deaths,
                  count(*) FILTER (WHERE number = 10) > 0 AS dead,
                  coalesce(max(value) FILTER (WHERE number = 17), 0) AS unbanked_milli_xp
           FROM arbiter.fields(r.head)) AS p;
ALTER TABLE arbiter.stored_rows RENAME version TO link;

-- The links of deleted rows, since a history outlives its row. A new row of that id takes it up.
CREATE TABLE arbiter.loose_links (
  link       int8 NOT NULL,
  write_time timestamptz NOT NULL DEFAULT now(),
  realm      int4 NOT NULL,
  kind       text COLLATE "C" NOT NULL,
  id         text COLLATE "C" NOT NULL,
  PRIMARY KEY (realm, kind, id)
);
CREATE INDEX loose_links_by_age ON arbiter.loose_links (write_time);

-- The entries that a link may mean: one, or none once that is pruned.
CREATE FUNCTION arbiter.linked(in_realm int4, link int8) RETURNS SETOF arbiter.journal
LANGUAGE sql STABLE ROWS 1
AS $$
  SELECT * FROM arbiter.journal
  WHERE realm = in_realm
    AND request BETWEEN (lpad(to_hex(link & -2), 16, '0') || '0000000000000000')::uuid
                    AND (lpad(to_hex(link | 1), 16, '0') || 'ffffffffffffffff')::uuid
$$;

-- The commit path -------------------------------------------------------------------------------
--
-- As in the first migration, each statement has one possible plan.

-- Locks whichever of the wanted rows nobody else holds, and looks the requests up. Returns
--   (place, address, head, has_tail, link) for a wanted row that it locked,
--   (place, NULL, NULL, NULL, NULL)        for one that another holds, and nothing if it is missing,
--   (NULL, NULL, start, has_more, place)   for a request's entry, with the start of its body.
CREATE FUNCTION arbiter.lock_batch(
  in_realm int4, wanted_kinds text[], wanted_ids text[], requests uuid[]
) RETURNS TABLE (place int8, address tid, body bytea, has_tail bool, link int8)
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET work_mem = '32MB'
AS $$
BEGIN
  RETURN QUERY
    SELECT w.place - 1, held.ctid, held.head, held.has_tail, held.link
    FROM unnest(wanted_kinds, wanted_ids) WITH ORDINALITY AS w (kind, id, place)
    LEFT JOIN LATERAL (SELECT r.ctid, r.head, r.has_tail, r.link FROM arbiter.stored_rows r
                       WHERE hashtextextended(r.id, r.realm) = hashtextextended(w.id, in_realm)
                         AND ((r.realm, r.kind, r.id) = (in_realm, w.kind, w.id)) IS TRUE
                       FOR UPDATE SKIP LOCKED) AS held ON true
    WHERE held.ctid IS NOT NULL
       OR (SELECT true FROM arbiter.stored_rows r
           WHERE (r.realm, r.kind, r.id) = (in_realm, w.kind, w.id));

  -- A statement of its own, whose snapshot has the entries of whoever held the rows last.
  RETURN QUERY
    SELECT NULL::int8, NULL::tid, substring(past.body, 1, 16384), octet_length(past.body) > 16384,
           q.place - 1
    FROM unnest(requests) WITH ORDINALITY AS q (request, place),
      LATERAL (SELECT j.body FROM arbiter.journal j
               WHERE (j.realm, j.request) = (in_realm, q.request) LIMIT 1) AS past;
END $$;

-- Writes rows that lock_batch has locked or found missing. One with no address is new, and one with
-- no head is deleted. One with no milli_xp or no tail keeps what it has. Adds entries, numbered in
-- the order given. New keys go in in key order, so that batches that race for the same ones do not
-- deadlock.
CREATE FUNCTION arbiter.write_batch(
  in_realm int4,
  addresses tid[], kinds text[], ids text[], links int8[], milli_xps text[], heads bytea[],
  tails bytea[],
  movers text[], skills text[], old_buckets int8[], new_buckets int8[],
  requests uuid[], first_rows int8[], second_rows int8[], first_links int8[], second_links int8[],
  lastings bool[], bodies bytea[], further_requests uuid[], further_keys int8[]
) RETURNS void
LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET work_mem = '32MB'
AS $$
DECLARE
  unwritten int8 := cardinality(ids);
  written int8;
  gone record;
  move record;
BEGIN
  -- See the ladder's migration.
  INSERT INTO arbiter.movers (realm, profile_id, milli_xp)
  SELECT in_realm, r.id, r.milli_xp
  FROM unnest(addresses, milli_xps, heads) AS c (address, milli_xp, head)
  JOIN arbiter.stored_rows r ON r.ctid = c.address
  WHERE c.head IS NOT NULL AND c.milli_xp IS NOT NULL AND (r.ranked OR r.milli_xp IS NULL);

  UPDATE arbiter.stored_rows r
  SET link = c.link, milli_xp = coalesce(c.milli_xp, r.milli_xp), head = c.head,
      has_tail = coalesce(c.tail <> '', r.has_tail), ranked = r.ranked AND c.milli_xp IS NULL
  FROM unnest(addresses, links, milli_xps, heads, tails) AS c (address, link, milli_xp, head, tail)
  WHERE r.ctid = c.address AND c.head IS NOT NULL;
  GET DIAGNOSTICS written = ROW_COUNT;
  unwritten := unwritten - written;

  IF unwritten > 0 THEN
    FOR gone IN DELETE FROM arbiter.stored_rows r USING unnest(addresses, heads) AS c (address, head)
                WHERE r.ctid = c.address AND c.head IS NULL RETURNING r.kind, r.id, r.link LOOP
      DELETE FROM arbiter.inline_tails t
      WHERE (t.realm, t.kind, t.id) = (in_realm, gone.kind, gone.id);
      INSERT INTO arbiter.loose_links (realm, kind, id, link)
      SELECT in_realm, gone.kind, gone.id, gone.link WHERE gone.link <> 0
      ON CONFLICT (realm, kind, id) DO UPDATE SET link = excluded.link, write_time = now();
      unwritten := unwritten - 1;
    END LOOP;

    INSERT INTO arbiter.stored_rows (realm, kind, id, link, milli_xp, head, has_tail)
    SELECT in_realm, c.kind, c.id,
           coalesce((SELECT l.link FROM arbiter.loose_links l
                     WHERE (l.realm, l.kind, l.id) = (in_realm, c.kind, c.id)), 0),
           c.milli_xp, c.head, c.tail <> ''
    FROM unnest(addresses, kinds, ids, milli_xps, heads, tails)
      AS c (address, kind, id, milli_xp, head, tail)
    WHERE c.address IS NULL;
    GET DIAGNOSTICS written = ROW_COUNT;
    IF written <> unwritten THEN
      RAISE 'a locked row was not at its address';
    END IF;
  END IF;

  IF num_nonnulls(VARIADIC tails) > 0 THEN
    INSERT INTO arbiter.inline_tails (realm, kind, id, tail)
    SELECT in_realm, c.kind, c.id, c.tail
    FROM unnest(addresses, kinds, ids, heads, tails) AS c (address, kind, id, head, tail)
    WHERE c.head IS NOT NULL AND (c.tail <> '' OR (c.tail = '' AND c.address IS NOT NULL))
    ON CONFLICT (realm, kind, id) DO UPDATE SET tail = excluded.tail, bytes_in_pieces = 0;
  END IF;

  IF cardinality(movers) > 0 THEN
    FOR move IN SELECT * FROM unnest(movers, skills, old_buckets) AS m (id, skill, bucket)
                WHERE m.bucket IS NOT NULL LOOP
      DELETE FROM arbiter.standings s
      WHERE (s.realm, s.skill, s.bucket, s.profile_id) = (in_realm, move.skill, move.bucket, move.id);
    END LOOP;
    INSERT INTO arbiter.standings (realm, skill, bucket, profile_id)
    SELECT in_realm, m.skill, m.bucket, m.id
    FROM unnest(movers, skills, new_buckets) AS m (id, skill, bucket)
    WHERE m.bucket IS NOT NULL
    ON CONFLICT DO NOTHING;
  END IF;

  INSERT INTO arbiter.journal
    (realm, request, first_row, second_row, first_link, second_link, lasting, body, ordinal)
  SELECT in_realm, numbered.*
  FROM (SELECT e.*, nextval('arbiter.ordinals')
        FROM unnest(requests, first_rows, second_rows, first_links, second_links, lastings, bodies)
          AS e (request, first_row, second_row, first_link, second_link, lasting, body)) AS numbered
  ORDER BY numbered.request;

  IF cardinality(further_keys) > 0 THEN
    INSERT INTO arbiter.further_rows (history_key, ordinal, realm, request)
    SELECT f.history_key,
           (SELECT j.ordinal FROM arbiter.journal j WHERE (j.realm, j.request) = (in_realm, f.request)),
           in_realm, f.request
    FROM unnest(further_requests, further_keys) AS f (request, history_key);
  END IF;
END $$;

-- For release 1.0.0, as load_batch is. No chain begins while it serves.
CREATE OR REPLACE FUNCTION arbiter.store_batch(
  in_realm int4,
  addresses tid[], kinds text[], ids text[], versions int8[], milli_xps text[], heads bytea[],
  tails bytea[],
  movers text[], skills text[], old_buckets int8[], new_buckets int8[],
  requests uuid[], first_rows int8[], second_rows int8[], lastings bool[], bodies bytea[],
  further_requests uuid[], further_keys int8[]
) RETURNS void
LANGUAGE sql VOLATILE
AS $$
  SELECT arbiter.write_batch(
    in_realm, addresses, kinds, ids, array_fill(0::int8, ARRAY[cardinality(ids)]), milli_xps, heads,
    tails, movers, skills, old_buckets, new_buckets, requests, first_rows, second_rows, '{}', '{}',
    lastings, bodies, further_requests, further_keys)
$$;
