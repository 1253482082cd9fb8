apiVersion: batch/v1
kind: Job
metadata:
  name: arbiter-migrate
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: arbiter
        app.kubernetes.io/component: migrate
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # Every ARBITER_* variable is an option, so Kubernetes must not add its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: arbiter
          image: arbiter:1.1.0
          args: [migrate]
          env:
            - name: ARBITER_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: arbiter-db-app, key: uri}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
