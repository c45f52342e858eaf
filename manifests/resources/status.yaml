# Writes to the status subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pumps.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Pump, plural: pumps}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.replicas}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: "!has(self.status) || !has(self.status.replicas) || self.status.replicas <= self.spec.size"
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
            status:
              type: object
              properties:
                phase: {type: string, default: Pending}
                replicas: {type: integer}
                revision: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
---
# The object does not exist yet.
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {}
---
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a}
spec: {size: 2}
status: {replicas: 9}
---
# Only the status is written, with defaults and without unknown fields.
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a, labels: {"a b": c}, annotations: {crdmatrix/subresource: status}}
spec: {size: -9, typo: 1}
status: {replicas: 2, revision: 2, typo: 1}
---
# A root rule sees the stored spec.
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
spec: {size: 9}
status: {replicas: 3}
---
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {replicas: -1, revision: 1, tags: [a, a]}
---
# The stored status now limits the spec.
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a}
spec: {size: 1}
---
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a}
spec: {size: 3}
---
# A request without a status removes it.
apiVersion: matrix.example.com/v1
kind: Pump
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
spec: {size: 3}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: valves.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Valve, plural: valves}
  versions:
    - name: v1
      served: true
      storage: true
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
---
apiVersion: matrix.example.com/v1
kind: Valve
metadata: {name: a}
status: {phase: open}
---
# This kind has no status subresource.
apiVersion: matrix.example.com/v1
kind: Valve
metadata: {name: a, annotations: {crdmatrix/subresource: status}}
status: {phase: shut}
