# Servers for Agones to hand out. docs/deploying.md says what to make first.

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: sortie
spec:
  # The autoscaler sets `replicas`.
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          # A client joins over TCP, and then plays on the UDP port of the same number.
          protocol: TCPUDP
      health:
        # The server reports nothing until its maps have loaded.
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          # Otherwise a Service named `sortie` sets SORTIE_PORT to its own address.
          enableServiceLinks: false
          securityContext:
            fsGroup: 10001
          containers:
            - name: server
              image: registry.example.com/sortie-server:0.1.0
              env:
                - { name: SORTIE_MODE, value: campaign }
                - { name: SORTIE_LOG_FORMAT, value: json }
                # They are on the node's disk, and last only as long as the pod.
                - { name: SORTIE_REPLAY_MEGABYTES, value: "100" }
                # For Prometheus. Agones does not open this port on the node.
                - { name: SORTIE_ADMIN_BIND, value: 0.0.0.0 }
              resources:
                # No limit on CPU, as throttling would stall the tick.
                requests: { cpu: 250m, memory: 128Mi, ephemeral-storage: 256Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
              volumeMounts:
                - { name: data, mountPath: /data }
                # Clients remember a certificate by address and port, which pass from one server to the next.
                - { name: identity, mountPath: /data/identity.pem, subPath: identity.pem, readOnly: true }
          volumes:
            - name: data
              emptyDir: {}
            - name: identity
              secret: { secretName: sortie-identity, defaultMode: 0440 }
