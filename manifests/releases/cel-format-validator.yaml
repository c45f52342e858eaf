# Literal format strings do not match their arguments.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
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
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "'%d'.format([self.text]) != ''"
                - rule: "'%s'.format([1, 2]) != ''"
                - rule: "'%q'.format([1]) != ''"
                - rule: "'%d'.format([size([1, 'a'])]) != ''"
