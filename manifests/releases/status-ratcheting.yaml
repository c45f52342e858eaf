# A status update keeps values that the tightened schema and a new rule no longer allow.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
            status:
              type: object
              properties:
                phase: {type: string}
                count: {type: integer}
                note: {type: string}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: a}
spec: {size: 1}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {phase: running, count: 90}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: b}
spec: {size: 1}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: b, annotations: {crdmatrix/subresource: status}}
status: {count: 90}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
            status:
              type: object
              properties:
                phase: {type: string, maxLength: 3}
                count: {type: integer, x-kubernetes-validations: [{rule: self < 60}]}
                note: {type: string}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {phase: running, count: 90, note: renewed}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {phase: stopped, count: 90}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: b, annotations: {crdmatrix/subresource: status}}
status: {count: 90, note: renewed}
---
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: b, annotations: {crdmatrix/subresource: status}}
status: {count: 91}
---
# An update of the main resource validates the stored status too.
apiVersion: matrix.example.com/v1
kind: Gauge
metadata: {name: a}
spec: {size: 2}
