apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              size: {type: integer, maximum: 9}
              colour: {type: string, default: red, pattern: '^[a-z]+$'}
              class:
                type: string
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: class is immutable}
              ports:
                type: array
                maxItems: 8
                items:
                  type: integer
                  x-kubernetes-validations:
                  - {rule: self > 0, message: must be positive}
          status:
            type: object
            properties:
              ready:
                type: integer
                x-kubernetes-validations:
                - {rule: self < 5, message: too many are ready}
