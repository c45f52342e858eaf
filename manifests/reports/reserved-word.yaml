# A rule reads the declared field `namespace`, a reserved word of CEL. It compiles from 1.32; escaped, it always does.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workloads.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Workload, plural: workloads}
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
              required: [claims]
              properties:
                claims:
                  type: array
                  maxItems: 8
                  items:
                    type: object
                    required: [metadata]
                    properties:
                      metadata:
                        type: object
                        properties:
                          name: {type: string}
                          namespace: {type: string}
              x-kubernetes-validations:
                - rule: self.claims.all(c, !has(c.metadata.namespace))
                  message: a claim lives in its owner's namespace
---
apiVersion: matrix.example.com/v1
kind: Workload
metadata:
  name: own-claim
spec:
  claims:
    - metadata: {name: scratch}
---
apiVersion: matrix.example.com/v1
kind: Workload
metadata:
  name: foreign-claim
spec:
  claims:
    - metadata: {name: scratch, namespace: elsewhere}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: portableworkloads.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: PortableWorkload, plural: portableworkloads}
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
              required: [claims]
              properties:
                claims:
                  type: array
                  maxItems: 8
                  items:
                    type: object
                    required: [metadata]
                    properties:
                      metadata:
                        type: object
                        properties:
                          name: {type: string}
                          namespace: {type: string}
              x-kubernetes-validations:
                - rule: self.claims.all(c, !has(c.metadata.__namespace__))
                  message: a claim lives in its owner's namespace
---
apiVersion: matrix.example.com/v1
kind: PortableWorkload
metadata:
  name: own-claim
spec:
  claims:
    - metadata: {name: scratch}
---
apiVersion: matrix.example.com/v1
kind: PortableWorkload
metadata:
  name: foreign-claim
spec:
  claims:
    - metadata: {name: scratch, namespace: elsewhere}
