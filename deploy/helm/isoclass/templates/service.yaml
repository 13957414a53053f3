apiVersion: v1
kind: Service
metadata:
  {{- include "isoclass.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "isoclass.selectorLabels" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
