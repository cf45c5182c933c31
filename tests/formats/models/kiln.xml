<?xml version="1.0" encoding="UTF-8"?>
<System name="Kiln">
  <Parameters>
    <Parameter id="0" name="Clay" type="1">
      <values><value>stone</value><value>bone china</value><value>earthen</value></values>
      <basechoices><basechoice>stone</basechoice></basechoices>
      <invalidValues />
    </Parameter>
    <Parameter id="1" name="Heat" type="0">
      <values><value>900</value><value>1100</value><value>1300</value></values>
      <invalidValues><invalidValue>-1</invalidValue></invalidValues>
    </Parameter>
    <Parameter id="3" name="Hours" type="0">
      <values><value>2</value><value>8</value></values>
    </Parameter>
    <Parameter id="4" name="Glazed" type="2">
      <values><value>true</value><value>false</value></values>
    </Parameter>
  </Parameters>
  <OutputParameters />
  <Relations>
    <Relation Strength="3" Default="false">
      <Parameter name="Clay" /><Parameter name="Heat" /><Parameter name="Hours" />
    </Relation>
    <Relation Strength="3" Default="false">
      <Parameter name="Heat" /><Parameter name="Hours"><value>2</value><value>8</value></Parameter>
      <Parameter name="Glazed" />
    </Relation>
  </Relations>
  <Constraints>
    <Constraint text="Clay = &quot;earthen&quot; =&gt; Heat &lt; 1300 &amp;&amp; !Glazed">
      <Parameters><Parameter name="Clay" /><Parameter name="Heat" /><Parameter name="Glazed" /></Parameters>
    </Constraint>
    <Constraint text="Heat * Hours &lt;= 9000" />
  </Constraints>
  <Testset doi="2">
    <Testcase TCNo="0"><Value>1</Value><Value>1300</Value><Value>bone china</Value><Value>true</Value></Testcase>
    <Testcase TCNo="1"><Value>2</Value><Value>900</Value><Value>*</Value><Value>false</Value></Testcase>
  </Testset>
  <Header><Value /><Value>HEAT</Value><Value>CLAY</Value><Value>GLAZED</Value></Header>
  <Stat-Data><Algorithm>IPOG</Algorithm></Stat-Data>
</System>
