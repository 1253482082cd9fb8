# The operator makes the Secret arbiter-db-app, whose `uri` always leads to the primary.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: arbiter-db
spec:
  # Or the operator's version would choose it. A change of the major version takes the cluster down
  # for an upgrade.
  imageName: ghcr.io/cloudnative-pg/postgresql:17.11-standard-trixie
  instances: 3
  bootstrap:
    initdb: {database: arbiter, owner: arbiter}
  postgresql:
    synchronous:
      # A commit waits for one standby, so that what Arbiter has answered is on two instances.
      method: any
      number: 1
      dataDurability: required
      # Either standby may be the one, so a failover must hear from both.
      failoverQuorum: true
    parameters:
      max_connections: "250"
      shared_buffers: 1GB
      max_wal_size: 8GB
      # Most of the WAL is whole pages, and docs/performance.md sizes for them compressed.
      wal_compression: lz4
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {memory: 4Gi}
  storage:
    size: 100Gi
