apiVersion: batch/v1
kind: Job
metadata:
  name: arbiter-push-content
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: arbiter
        app.kubernetes.io/component: push-content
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
          args:
            - content
            - push
            - /etc/arbiter/pack
            - --realm=default
            - --server=arbiter.arbiter.svc:50051
            - --server-ca=/etc/arbiter/tls/ca.crt
          env:
            - name: ARBITER_KEY
              valueFrom:
                secretKeyRef: {name: arbiter-admin, key: key}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: pack, mountPath: /etc/arbiter/pack, readOnly: true}
            - {name: tls, mountPath: /etc/arbiter/tls, readOnly: true}
      volumes:
        - name: pack
          configMap: {name: arbiter-pack}
        - name: tls
          secret:
            secretName: arbiter-tls
            items:
              - {key: ca.crt, path: ca.crt}
