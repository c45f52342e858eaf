# HorizontalPodAutoscalers in both versions, with updates.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: empty}
spec: {minReplicas: 0}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: negative}
spec: {minReplicas: -1, maxReplicas: -2, scaleTargetRef: {apiVersion: a/b/c, kind: a/b, name: .}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: metrics}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 1
  metrics:
  - {}
  - {type: Pods, object: {}, external: {}}
  - {type: External, external: {metric: {name: a/b}, target: {type: Value, value: 0, averageValue: -1}}}
  - {type: External, external: {}}
  - {type: Pods, pods: {}}
  - {type: Resource, resource: {target: {type: Other, averageUtilization: 0, averageValue: 1}}}
  - {type: ContainerResource, containerResource: {name: pods}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: behavior}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 1
  behavior:
    scaleUp: {stabilizationWindowSeconds: -1, selectPolicy: Other, policies: [{}, {type: Pods, value: 1, periodSeconds: 1801}]}
    scaleDown: {stabilizationWindowSeconds: 3601, policies: []}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: tolerance}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, behavior: {scaleUp: {tolerance: -1}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a, annotations: {autoscaling.alpha.kubernetes.io/scale-up-tolerance: '1'}}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, behavior: {}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, targetCPUUtilizationPercentage: 50}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, targetCPUUtilizationPercentage: 0}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: annotated, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"scaleUp": {}}', autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods", "pods": {}}]'}}
spec: {scaleTargetRef: {kind: ReplicationController, name: a}, maxReplicas: 1}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: object, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Object", "object": {"target": {"kind": "A", "name": "a"}, "metricName": "a", "averageValue": "1"}}]'}}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1}
