# A wrong format and a mixed literal are reported in this order.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: "1 && 19 > 0"}
            - {rule: "[{quantity(\"1-e3\"): 1, \"\\n\\t\\\"\".format(['é😀', '''a'b''']): -1}].size() > 0"}
        type: object
    served: true
    storage: true
