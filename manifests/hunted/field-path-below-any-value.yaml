# A fieldPath that continues below `additionalProperties: true` makes the server panic.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things7.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing7, plural: things7}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec: {additionalProperties: true, type: object, x-kubernetes-validations: [{fieldPath: ".a.b", rule: self}]}
        type: object
    served: true
    storage: true
