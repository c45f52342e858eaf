# A message expression reads oldSelf, with and without a transition rule next to it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: counters.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Counter, plural: counters}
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
                alone:
                  type: integer
                  x-kubernetes-validations: [{rule: self < 5, messageExpression: "oldSelf == 1 ? 'was one' : 'was more'"}]
                beside:
                  type: integer
                  x-kubernetes-validations:
                    - {rule: self < 5, messageExpression: "oldSelf == 1 ? 'was one' : 'was more'"}
                    - {rule: self >= oldSelf}
---
apiVersion: matrix.example.com/v1
kind: Counter
metadata: {name: a}
spec: {alone: 1, beside: 1}
---
apiVersion: matrix.example.com/v1
kind: Counter
metadata: {name: a}
spec: {alone: 9, beside: 9}
