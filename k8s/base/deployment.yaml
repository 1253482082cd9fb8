apiVersion: apps/v1
kind: Deployment
metadata:
  name: arbiter
  labels:
    app.kubernetes.io/name: arbiter
spec:
  # The autoscaler owns `replicas`.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  # Longer than --max-connection-age, so that clients have found a new pod before an old one goes.
  minReadySeconds: 70
  selector:
    matchLabels:
      app.kubernetes.io/name: arbiter
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: arbiter
        app.kubernetes.io/component: server
    spec:
      automountServiceAccountToken: false
      # Every ARBITER_* variable is an option, so Kubernetes must not add its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # --drain-delay, and then up to 20 s for the calls that are under way.
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: arbiter
              app.kubernetes.io/component: server
      containers:
        - name: arbiter
          image: arbiter:1.1.0
          args:
            - serve
            - --listen=0.0.0.0:50051
            - --http=0.0.0.0:8080
            - --metrics=0.0.0.0:9464
            - --tls-cert=/etc/arbiter/tls/tls.crt
            - --tls-key=/etc/arbiter/tls/tls.key
            - --max-connection-age=60s
            - --drain-delay=10s
            - --log-format=json
          env:
            - name: ARBITER_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: arbiter-db-app, key: uri}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          # The ports open once the schema is migrated, which may take 10 minutes.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 330
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          # No CPU limit: throttling would stall calls that hold row locks.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/arbiter/tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: arbiter-tls}
